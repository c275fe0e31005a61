"""Files as text, for uploads and the terminal alike."""

from rules.refusal import Refusal


def text_of(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Refusal(f"Line {line}: this is not UTF-8 text. Save the file as plain text in UTF-8.") from None
