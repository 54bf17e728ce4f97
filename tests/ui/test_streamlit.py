"""What we use of Streamlit beyond its public interface. Check each before allowing a new one."""

import re
from importlib import import_module
from operator import attrgetter

from nbviz.places import APP

# By module: each name that is imported, with what is asked of it.
PRIVATE = {
    "streamlit.delta_generator": ["DeltaGenerator"],
    "streamlit.proto.ForwardMsg_pb2": ["ForwardMsg.FromString"],
    "streamlit.runtime.memory_uploaded_file_manager": ["MemoryUploadedFileManager.remove_file"],
    "streamlit.runtime.scriptrunner": ["get_script_run_ctx"],
    "streamlit.runtime.state.common": ["user_key_from_element_id"],
}


def test_the_private_imports_are_these_and_all_are_there():
    sources = [APP / "app.py", *APP.glob("pages/*.py"), *APP.glob("nbviz/**/*.py")]
    imports = r"(?m)^\s*(?:from|import) (streamlit\.\S+)(?: import (.+))?"
    found = {pair for path in sources for pair in re.findall(imports, path.read_text("utf-8"))}
    named = {(module, use) for module, uses in PRIVATE.items() for use in uses}
    assert found == {(module, use.partition(".")[0]) for module, use in named}
    assert all(callable(attrgetter(use)(import_module(module))) for module, use in named)
