"""Every link between the pages of the manual leads to a file, and to a heading that it has."""

import re
import unittest

from configure import SOURCE


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.S | re.M)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class LinksTest(unittest.TestCase):
    def test_every_link(self):
        links = [
            (page, name, anchor)
            for page in [*SOURCE.glob("*.md"), *SOURCE.glob("docs/*.md")]
            for name, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose(page))
        ]
        self.assertGreater(len(links), 100)
        for page, name, anchor in links:
            with self.subTest(f"{page.name}: {name}#{anchor}"):
                file = page.parent / name if name else page
                self.assertTrue(file.exists())
                if anchor:
                    self.assertIn(anchor, anchors(file))
