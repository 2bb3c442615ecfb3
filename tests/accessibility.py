"""Check a page in Chromium with axe."""


def serious_faults(page):
    """What axe rates serious or critical, in the light and in the dark."""
    from axe_playwright_python.sync_playwright import Axe  # only the browser tests need it

    axe = Axe()
    page.emulate_media(color_scheme="dark")
    violations = axe.run(page, options={"runOnly": ["color-contrast"]}).response["violations"]
    page.emulate_media(color_scheme="light")
    violations += axe.run(page).response["violations"]
    return [
        (violation["id"], [node["target"] for node in violation["nodes"]])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
    ]
