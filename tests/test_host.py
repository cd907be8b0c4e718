"""We do no harm to the program that has us installed."""

import subprocess
import sys

import pytest
from helpers import resolver
from spacy.tokens import Token

from spacy_anasample import AnasampleError
from spacy_anasample.attributes import register_extensions


def test_being_installed_takes_no_name():
    program = "import spacy; spacy.blank('en'); spacy.tokens.Token.set_extension('antecedent', default=3)"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_another_programs_extension_is_not_overwritten():
    Token.set_extension("antecedent", default="theirs", force=True)
    try:
        with pytest.raises(AnasampleError, match=r"registered Token._.antecedent"):
            resolver()
        assert Token.get_extension("antecedent")[0] == "theirs"
    finally:
        Token.remove_extension("antecedent")
        register_extensions()
