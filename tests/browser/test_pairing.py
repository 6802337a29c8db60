from playwright.sync_api import expect


def test_a_typed_code_pairs_a_phone_until_it_is_revoked(open_page):
    tablet, phone = open_page(), open_page(size=(390, 844), paired=False)
    tablet.goto("/devices/")
    tablet.get_by_role("button", name="Pair another device").click()
    code = tablet.locator("#new-code").inner_text()

    assert phone.goto("/devices/").status == 403
    phone.get_by_label("Pairing code").fill(code.lower())
    phone.get_by_role("button", name="Pair", exact=True).click()
    assert phone.goto("/devices/").status == 200

    tablet.get_by_role("link", name="Done").click()
    tablet.get_by_role("listitem").filter(has_text="Chrome").get_by_text("Revoke").click()
    tablet.get_by_role("dialog").get_by_role("button", name="Revoke").click()
    expect(tablet.get_by_role("listitem")).to_have_count(1)
    assert phone.reload().status == 403
