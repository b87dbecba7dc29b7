from pathlib import Path

import pytest

from tagwise import limits
from tagwise.core.model.options import TrainingOptions
from tagwise.errors import Invalid
from tagwise.settings import Settings, load_settings

DOCS = Path(__file__).parents[2] / "docs"


def test_the_defaults_are_the_cores():
    assert load_settings().training_options() == TrainingOptions()


def test_a_child_process_gets_the_same_settings(monkeypatch):
    settings = load_settings(
        database_url="postgresql://u:hunter2@h/d", alpha=0.25, max_consequents=0, cors_origins="https://a.example"
    )
    for name, value in settings.environment().items():
        monkeypatch.setenv(name, value)
    assert load_settings() == settings
    assert settings.training_options().rules.max_consequents is None
    assert "hunter2" not in repr(settings)


@pytest.mark.parametrize(("name", "value"), [("TAGWISE_ALPHA", "2"), ("TAGWISE_AUTO_MIGRATE", "perhaps")])
def test_a_bad_value_names_its_variable(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(Invalid, match=name):
        load_settings()


def test_every_setting_is_documented():
    page = (DOCS / "settings.md").read_text()
    assert [name for name in Settings.model_fields if f"`TAGWISE_{name.upper()}`" not in page] == []


def test_the_documented_limits_are_the_real_ones():
    page = (DOCS / "operations.md").read_text()
    for limit in (limits.MAX_USER_LENGTH, limits.MAX_ITEM_LENGTH, limits.MAX_TAG_LENGTH, limits.MAX_TITLE_LENGTH):
        assert f"| {limit:,} characters" in page
