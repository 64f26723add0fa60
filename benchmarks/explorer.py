"""How soon the explorer answers its first search. Run it in the folder of a finished default experiment.

    python benchmarks/explorer.py [REPORT_FOLDER]

Each search has a fresh window, so nothing is cached but by the operating system. Once that window is idle, the time
runs from opening the report in it, through the Search tab and typing, until the whole answer has been painted.
"""

import shutil
import sys
from pathlib import Path
from statistics import median
from urllib.request import url2pathname

from common import print_header, print_row
from playwright.sync_api import Browser, sync_playwright

SEARCHES = {
    "a word": "asthma",
    "a typing mistake": "insluin",
    "a phenotype's id": "HP_0001250",
    "a word outside the sparse vocabulary": "clopidogrel",
    "a phrase": "heart failure",
}
REPEATS = 5
WINDOW_START_MS = 2000  # a new window, even a blank one, keeps the browser busy for about a second
# Runs in the page, whose clock starts with its opening.
SEARCH = """async (text) => {
  document.querySelector("[data-view=search]").click();
  const field = document.querySelector("#explorer [name=q]");
  field.value = text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  const results = document.getElementById("explorer-results");
  await new Promise((done) => new MutationObserver(done).observe(results, { childList: true }));
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  if (!results.querySelector(".card a")) throw new Error(results.innerText);
  return performance.now() / 1000;
}"""


def first_search(browser: Browser, page_file: Path, text: str) -> tuple[float, float]:
    """The seconds from opening the page to the answer, and the megabytes that were loaded."""
    with browser.new_context() as context:
        page = context.new_page()
        files: list[Path] = []
        page.on("request", lambda request: files.append(Path(url2pathname(request.url.removeprefix("file://")))))
        page.wait_for_timeout(WINDOW_START_MS)
        page.goto(page_file.as_uri())
        seconds = page.evaluate(SEARCH, text)
    return seconds, sum(file.stat().st_size for file in files if file.is_file()) / 1e6


def main(report: str = "results/report") -> None:
    """Print the times of each kind of search."""
    chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    print_header("First search", "Median (s)", "Slowest (s)", "Loaded (MB)")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
        for kind, text in SEARCHES.items():
            runs = [first_search(browser, Path(report, "index.html").resolve(), text) for _ in range(REPEATS)]
            seconds, megabytes = zip(*runs, strict=True)
            print_row(f"{kind}: {text}", f"{median(seconds):.2f}", f"{max(seconds):.2f}", f"{max(megabytes):.0f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
