"""Whatever writes the text: a service or the embedded model. The only importer of openai."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from openai import OpenAI as OpenAI
