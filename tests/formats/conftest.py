import pytest

from tests.formats.reading import read


@pytest.fixture
def file(tmp_path):
    def write(content, name="file"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def posts_in(file):
    return lambda content, **options: read(file(content), **options)[0]
