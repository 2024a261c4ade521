"""A page to save. It shows students' work, so it may run no script and load nothing."""

from collections.abc import Sequence
from html import escape

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 56em; margin: 2em auto; padding: 0 1em }
pre { font-size: 13px; white-space: pre-wrap; margin: 0; padding: 8px }
img { max-width: 100% }
table { border-collapse: collapse }
td, th { padding: 4px 10px; text-align: left; vertical-align: top; border-bottom: 1px solid #dde3e8 }
blockquote { margin-left: 0; padding-left: 1em; border-left: 4px solid #dde3e8 }
.input_area { background: #f4f6f8; margin: 8px 0 }
.output_stderr, .output_error { background: #fdecea }
.prompt { display: none }
"""


def page(title: str, parts: Sequence[str]) -> str:
    return (
        '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f'<meta name="viewport" content="width=device-width"><title>{escape(title)}</title>'
        f"<style>{_STYLE}</style></head><body><h1>{escape(title)}</h1>{''.join(parts)}</body></html>"
    )
