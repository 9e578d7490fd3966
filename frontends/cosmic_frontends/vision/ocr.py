"""Finding and reading lines of text, with the models that RapidOCR ships. Nothing is downloaded."""

import functools
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from cosmic_frontends.pretrained import onnx_runtime
from cosmic_frontends.vision.geometry import Rect
from cosmic_frontends.vision.image import Pixels, crop, difference, extent, main_colour, resized, segments
from cosmic_lang.diagnostics import CformcError, Diagnostic

WIDEST = 1600  # wider images are shrunk to find their lines, which are then read at full size
STRIDE = 32  # the detector stretches an image whose sides are no multiple of this
ASCENT = 0.73  # the height of a capital or an ascender, as a share of the font's size
FAINTEST_INK = 24
BODY_ROW = 0.35  # rows above the baseline have at least this share of a well-filled row's ink
STRAY_BORDER = re.compile(r"^[-|] ?(?=[^\W\d])|(?: -| ?\|)$")
LONGEST_LINE = 150  # in heights; the reader's memory grows with it


@dataclass(frozen=True, slots=True)
class TextLine:
    """A line of text. `size` is its font's size in pixels, and `confidence` runs from 0 to 1."""

    rect: Rect
    size: float
    text: str = ""
    confidence: float = 0.0


def find_text(image: Pixels) -> list[Rect]:
    """Loose rectangles around the lines of text. One may take in a control that stands in the line."""
    factor = min(1.0, WIDEST / image.shape[1])
    small = resized(image, factor)
    found = []
    for band in segments(small):
        padded = cv2.copyMakeBorder(
            crop(small, band), 0, -band.height % STRIDE, 0, -band.width % STRIDE, cv2.BORDER_REPLICATE
        )
        boxes = _engine()(padded, use_det=True, use_cls=False, use_rec=False).boxes
        for corners in () if boxes is None else boxes:
            rect = Rect.of(*cv2.boundingRect(np.asarray(corners, np.int32)))
            found.append(rect.moved(0, band.top).scaled(1 / factor))
    return found


def measure_line(image: Pixels, loose: Rect) -> TextLine | None:
    """The ink inside a loose rectangle, not yet read. Borders and other lines that reach into it are left out."""
    pixels = crop(image, loose)
    if min(pixels.shape[:2]) < 3:
        return None
    contrast = difference(pixels, main_colour(pixels))
    ink = _own_ink((contrast > max(FAINTEST_INK, contrast.max() * 0.3)).astype(np.uint8))
    inked = extent(ink)
    if inked.height < 3:
        return None
    filled = ink[inked.top : inked.bottom].sum(axis=1)
    baseline = int(np.flatnonzero(filled >= BODY_ROW * np.percentile(filled, 75))[-1]) + 1
    rect = inked.moved(max(loose.left, 0), max(loose.top, 0))
    # Many of a line's letters are tall. A box or an icon in it is taller still, and must not count.
    tops = cv2.connectedComponentsWithStats(ink)[2][1:, cv2.CC_STAT_TOP]
    top = int(np.percentile(tops, 15, method="lower")) - inked.top
    return TextLine(rect, max(baseline - top, 2) / ASCENT)


def read_lines(image: Pixels, lines: Sequence[TextLine]) -> list[TextLine]:
    """The lines with their text. Those that hold none are dropped."""
    read = []
    for line in lines:
        if line.rect.width > LONGEST_LINE * line.rect.height:
            continue
        result = _engine().recognize_txt([_on_plain_ground(image, line)])
        text = STRAY_BORDER.sub("", " ".join(unicodedata.normalize("NFKC", result.txts[0]).split()))
        if text or line.rect.width > 4 * line.size:  # a long line that gives no text is in a script that is not known
            read.append(TextLine(line.rect, line.size, text, float(result.scores[0]) if text else 0.0))
    return read


def _own_ink(ink: Pixels) -> Pixels:
    """The ink without underlines, borders, and what hangs in from the lines above and below."""
    height, width = ink.shape
    run = np.ones((1, min(round(1.5 * height), max(width - 2, height)) | 1), np.uint8)
    ink = ink - cv2.morphologyEx(ink, cv2.MORPH_OPEN, run, borderValue=[0])
    _, parts, sizes, _ = cv2.connectedComponentsWithStats(ink)
    tops, widths, heights = sizes[:, cv2.CC_STAT_TOP], sizes[:, cv2.CC_STAT_WIDTH], sizes[:, cv2.CC_STAT_HEIGHT]
    bottoms = tops + heights
    is_central = (tops < height / 2) & (bottoms > height / 2)
    if not is_central[1:].any():
        return np.zeros_like(ink)
    hangs_in = ((tops == 0) | (bottoms == height)) & ~is_central
    letters = heights[1:][is_central[1:]]
    is_border = (widths < heights / 3) & (heights > 1.6 * np.percentile(letters, 70))
    top, bottom = (np.percentile(side[1:][is_central[1:]], share) for side, share in ((tops, 20), (bottoms, 50)))
    is_astray = (bottoms < top - 0.4 * (bottom - top)) | (tops > bottom + 1)
    return np.asarray(ink * ~(hangs_in | is_border | is_astray)[parts])


def _on_plain_ground(image: Pixels, line: TextLine) -> Pixels:
    """A line with a margin of its own background, so that nothing beside it is read as a letter."""
    pixels = crop(image, line.rect.grown(1))
    margin = max(2, round(line.size / 5))
    ground = main_colour(crop(image, line.rect.grown(margin))).tolist()
    return cv2.copyMakeBorder(pixels, margin, margin, margin, margin, cv2.BORDER_CONSTANT, value=ground)


@functools.cache
def _engine() -> Any:
    onnx_runtime()
    import rapidocr

    settings: dict[str, Any] = {
        "Global.log_level": "critical",
        "Global.use_preprocess_img": False,
        "Global.use_vertical_padding": False,
        "Det.limit_side_len": STRIDE,
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,
    }
    # Given no path, RapidOCR would download a model that it does not find.
    for stage in ("Det", "Rec"):
        shipped = sorted((Path(rapidocr.__file__).parent / "models").glob(f"PP-OCR*_{stage.lower()}_small.onnx"))
        if not shipped:
            advice = "run `pip install --force-reinstall 'rapidocr>=3.10,<4'`"
            raise CformcError(Diagnostic("ocr-missing", "the installed RapidOCR lacks its models", help=advice))
        settings[f"{stage}.model_path"] = str(shipped[-1])
    return rapidocr.RapidOCR(params=settings)
