"""The form field for uploading a picture."""

from typing import Any

from django import forms

MAX_UPLOAD_BYTES = 50 * 2**20


class PictureField(forms.FileField):
    """An uploaded picture. Only its size is checked here: a job finds out whether it is a picture."""

    max_bytes = MAX_UPLOAD_BYTES

    def __init__(self, **kwargs: Any) -> None:
        kwargs.setdefault("help_text", f"A photograph, scan or drawing, up to {self.max_bytes // 2**20} MB.")
        super().__init__(widget=forms.FileInput({"accept": "image/*"}), **kwargs)

    def validate(self, value: Any) -> None:
        super().validate(value)
        if value and value.size > self.max_bytes:
            raise forms.ValidationError(f"That file is larger than {self.max_bytes // 2**20} MB.")
