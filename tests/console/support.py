from playwright.sync_api import expect

from tests.support.waiting import eventually

JOB_MS = 300_000


def card(page, title):
    return page.get_by_role("region", name=title, exact=True)


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def agree(page, verb):
    button(page.get_by_role("dialog"), verb).click()


def figure(within, name):
    return within.locator(f"dt:text-is('{name}') + dd")


def tag_field(page):
    return page.get_by_role("combobox", name="Tags")


def title_field(page):
    return page.get_by_role("textbox", name="Title")


def chips(page):
    return page.locator("[part=chip] [part=tag]")


def suggestions(page):
    return page.locator("[part=suggestion] [part=tag]")


def offer(page, tag):
    return page.locator("[part=suggestion]").filter(has=page.get_by_text(tag, exact=True))


def names(answer):
    return [entry["tag"] for entry in answer["tags"]]


def settled(page, heading):
    expect(page.get_by_role("heading", level=1)).to_have_text(heading)
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def until(page, condition):
    """Playwright calls handlers only while it is itself waiting."""
    eventually(lambda: page.wait_for_timeout(10) or condition())


def upload(page, name, text):
    page.get_by_label("File", exact=True).set_input_files({"name": name, "mimeType": "", "buffer": text.encode()})
