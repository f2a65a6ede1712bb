"""The main text of a saved web page."""

import warnings


def main_text(html: str) -> str:
    with warnings.catch_warnings(action="ignore"):  # about downloading, which we do not use
        from trafilatura import extract, load_html
        from trafilatura.settings import Extractor

    page = load_html(html if "<html" in html.lower() else f"<html><body>{html}</body></html>")
    if page is None:
        return ""
    for reading in page.xpath("//rt | //rp"):
        reading.drop_tree()
    for word in page.xpath("//ruby | //rb"):
        word.drop_tag()
    for cell in page.xpath("//table | //tbody | //tr | //td | //th"):
        cell.tag = "div"  # or the library draws the table with bars
    options = Extractor(comments=False)
    # Below this size, which suits English, the library takes the menus too.
    options.min_extracted_size = 1
    return extract(page, options=options) or ""
