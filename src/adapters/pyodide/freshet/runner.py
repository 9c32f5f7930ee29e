"""Runs one node's function, in a fresh copy of its file."""

import gc
import importlib.util
import linecache
import os
import shutil
import sys
import traceback
from pathlib import Path

from pyodide.ffi import to_js

from . import api
from .columns import to_engine
from .sql import output_columns

PROJECT = "/project"


def _lay_out(sources):
    """Replaces the last node's files, and forgets the modules that were made from them."""
    os.chdir("/")
    shutil.rmtree(PROJECT, ignore_errors=True)
    for name, module in list(sys.modules.items()):
        spec = vars(module).get("__spec__") if hasattr(module, "__dict__") else None
        is_folder = spec and not spec.origin and spec.submodule_search_locations is not None
        if is_folder or str(spec and spec.origin).startswith(PROJECT):
            del sys.modules[name]
    for path, text in sources.items():
        file = Path(PROJECT, path)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())
    os.chdir(PROJECT)
    importlib.invalidate_caches()
    linecache.clearcache()


def _load(file):
    path = Path(PROJECT, file)
    sys.path[:] = [entry for entry in sys.path if not entry.startswith(PROJECT)]
    sys.path.extend([str(path.parent), f"{PROJECT}/seeknal", PROJECT])
    spec = importlib.util.spec_from_file_location(file.removesuffix(".py").replace("/", "."), path)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)


def _failure(error):
    """Places an exception at the last line of the project's own code that it passed through."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith(PROJECT)]
    places = [(frame.filename, frame.lineno) for frame in frames]
    text = str(error)
    if isinstance(error, SyntaxError) and str(error.filename).startswith(PROJECT):
        places.append((error.filename, error.lineno))
        text = error.msg
    if isinstance(error, ModuleNotFoundError):
        text = f"No module named {error.name!r} in the standard library, Pyodide's packages or the project."
    if len(frames) > 1:
        print("".join(traceback.format_list(frames[-10:])).replace(f"{PROJECT}/", ""), end="")
    failure = {"message": f"{type(error).__name__}: {text}" if text else type(error).__name__}
    if places:
        file, line = places[-1]
        failure.update(file=file.removeprefix(f"{PROJECT}/"), line=line)
    return failure


def _evaluate(task, database):
    _lay_out(task.sources.to_py())
    context = api.PipelineContext(task, database)
    transforms = api.install(context, PROJECT)
    _load(task.file)
    if task.name not in transforms:
        raise LookupError(f"Running the file did not define the transform {task.name!r}.")
    function, params = transforms[task.name]
    context.params = {**params, **task.params.to_py()}
    return to_engine(output_columns(api.call(function, context, task.labels.to_py()), context.origins))


def run(task, database):
    streams = sys.stdout, sys.stderr
    try:
        return to_js({"frame": _evaluate(task, database)})
    except BaseException as error:
        return to_js({"failure": _failure(error)})
    finally:
        sys.stdout, sys.stderr = streams
        for stream in streams:
            stream.flush()
        # The modules hold the context, and with it every input.
        for name in ("duckdb", "seeknal"):
            sys.modules.pop(name, None)
        gc.collect(1)
