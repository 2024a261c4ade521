"""Drives an installed Firefox by Marionette. Playwright can drive only a build of its own."""

import shutil
from contextlib import contextmanager

from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette

from tests.support.lab import free_port

PATIENCE = 60


def find_firefox():
    return shutil.which("firefox-esr") or shutil.which("firefox")


@contextmanager
def running_firefox(folder):
    driver = Marionette(
        bin=find_firefox(), port=free_port(), headless=True, workspace=str(folder), gecko_log=str(folder)
    )
    try:
        driver.start_session()
        driver.timeout.implicit = PATIENCE
        driver.set_window_rect(width=1366, height=768)
        yield driver
    finally:
        driver.cleanup()


def until(driver, script):
    """The value of a JavaScript expression in the page, once it is true."""
    return Wait(driver, PATIENCE).until(lambda _: driver.execute_script(f"return {script}", sandbox=None))


class FirefoxWidget:
    """The nth widget in the window that is open now."""

    def __init__(self, driver, index=0):
        self.driver, self.window = driver, driver.current_window_handle
        self.root = f"(//*[contains(concat(' ', @class, ' '), ' seabattle ')])[{index + 1}]"

    def find(self, path):
        self.driver.switch_to_window(self.window)
        return self.driver.find_element(By.XPATH, f"{self.root}//{path}[not(ancestor-or-self::*[@hidden])]")

    def button(self, name):
        return self.find(f"button[.='{name}' and not(@disabled)]")

    def enemy(self, name_start):
        return self.find(f"*[@aria-label='Enemy waters']//*[starts-with(@aria-label, '{name_start}')]")

    def status(self, words):
        return self.find(f"*[@role='status' and contains(., '{words}')]").text
