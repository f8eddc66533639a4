"""Key press to new picture, in JupyterLab in Chromium, beside `interact` and ipympl."""

import statistics
import tempfile
import time
from pathlib import Path

import nbformat

from tests import lab
from tests.lessons import LESSONS, METADATA, read

# Notes the time of each key or mouse move, and of each new image or drawing on a canvas.
WATCH = """() => {
    window.frames_seen = []
    const seen = () => { frames_seen.push(performance.now()); window.arrived?.() }
    document.addEventListener("load", e => e.target.tagName == "IMG" && seen(), true)
    document.addEventListener("keydown", () => window.pressed = performance.now(), true)
    document.addEventListener("mousemove", () => window.pressed = performance.now(), true)
    const draw = CanvasRenderingContext2D.prototype.drawImage
    CanvasRenderingContext2D.prototype.drawImage = function (...a) { draw.apply(this, a); seen() }
}"""
EXPECT = """() => { window.next = new Promise((done, fail) => {
    window.arrived = () => done(performance.now())
    setTimeout(fail, 10000, "no new picture within 10 s")
}) }"""


def key_presses(page, handle):
    """Ten delays, after two to warm up. The keys go out and back, so no picture follows itself."""
    delays = []
    handle.focus()
    time.sleep(0.5)
    for key in ["ArrowLeft", "ArrowRight"] * 6:
        page.evaluate(EXPECT)
        page.keyboard.press(key)
        delays.append(page.evaluate("async () => await next - pressed"))
        time.sleep(0.2)
    return delays[2:]


def medians(page, handles):
    """Each handle's median delay, over three rounds in which they take turns."""
    rounds = [[key_presses(page, handle) for handle in handles] for _ in range(3)]
    return [statistics.median(sum(delays, [])) for delays in zip(*rounds)]


def drag(page, box, handle):
    """Pictures shown during a drag of 40 moves, and the delay of the last after the last move."""
    start, image = handle.bounding_box(), box.locator("img")
    track = handle.locator("xpath=ancestor::*[contains(@class, 'noUi-base')]").bounding_box()
    page.mouse.move(start["x"] + 8, start["y"] + 8)
    page.mouse.down()
    page.evaluate("frames_seen.length = 0")
    places = {str(image.bounding_box())}
    for k in range(40):
        page.mouse.move(track["x"] + track["width"] * (k + 1) / 40, start["y"] + 8)
        if k % 8 == 0:
            places.add(str(image.bounding_box()))
    time.sleep(0.6)
    frames, delay = page.evaluate("[frames_seen.length, frames_seen.at(-1) - pressed]")
    page.mouse.up()
    assert len(places) == 1, "the picture moved on the page"
    return f"{frames} pictures, {max(delay, 0):.0f} ms"


def variants(lesson):
    """For each slider, a notebook of the lesson's set-up, the slider, and its peers."""
    cells = [cell.source for cell in read(lesson).cells if cell.cell_type == "code"]
    for k, source in enumerate(cells):
        *before, last = source.splitlines()
        if last.startswith("sliders."):
            sources = [
                "%%capture\n" + "\n".join(cells[:k] + before) + "\npass",
                "from tests.benchmarks import peers\ns = " + last,
                "s",
                "peers.interact(s)",
                "peers.ipympl(s)",
                "peers.empty()",
            ]
            made = [nbformat.v4.new_code_cell(text) for text in sources]
            yield last.split("(")[0], nbformat.v4.new_notebook(cells=made, metadata=METADATA)


def main():
    print("| Lesson, slider, control | mlex | `interact` | ipympl | Empty round trip | Drag |")
    print("|---|---|---|---|---|---|")
    with (
        tempfile.TemporaryDirectory() as home,
        lab.server(Path(home)) as address,
        lab.browser() as page,
    ):
        page.goto(address)
        lab.wait_for(page, LESSONS[0].name)
        page.evaluate(WATCH)
        for number, lesson in enumerate(LESSONS, 1):
            for k, (name, notebook) in enumerate(variants(lesson)):
                nbformat.write(notebook, Path(home) / f"work/{number}-{k}.ipynb")
                panel = lab.open_notebook(page, f"{number}-{k}.ipynb")
                lab.command(page, "notebook:run-all-cells")
                ours, *others, empty = (panel.locator(".jp-CodeCell").nth(i) for i in range(2, 6))
                for i, label in enumerate(ours.locator(".widget-label").all_inner_texts()):
                    handles = [cell.locator(".noUi-handle").nth(i) for cell in (ours, *others)]
                    floor, mine, *theirs = medians(page, [empty.locator(".noUi-handle"), *handles])
                    handle = handles[0]
                    handle.evaluate("e => e.scrollIntoView({block: 'center'})")
                    row = [f"{number}, `{name[8:]}`, {label}", f"{mine:.0f} ms"]
                    row += [f"{t:.0f} ms, {t / mine:.1f}x" for t in theirs]
                    row += [f"{floor:.0f} ms", drag(page, ours, handle)]
                    print("|", " | ".join(row), "|", flush=True)
                lab.command(page, "kernelmenu:shutdown")
                page.evaluate("jupyterapp.shell.currentWidget.dispose()")
