"""Commands that build the book and rerun its experiments."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from xai_book.cli.options import REPEATABLE, add_command, at_least
from xai_book.cli.overwriting import refuse_overwriting
from xai_lib.locations import SOURCES, build_folder, own_sweep


def build(args: Namespace) -> None:
    """Run the chapters that changed, and write the book as a web site."""
    from xai_book.build import site

    if args.data and not args.full:
        raise ValueError("--data only has an effect together with --full.")
    refuse_overwriting(args.out.rglob("*"), _files_among([*args.data, *args.parameter]))
    if args.full:
        from xai_book.sweep.runner import recompute

        site.plan(dict(args.parameter))  # a misspelt parameter should not cost hours
        site.refuse_foreign(args.out)
        for name in recompute(dict(args.data), args.jobs or -1):
            print(f"{name}: no data here, so its recorded runs stay. Add --data {name}=FILE.")
    site.build(args.out, dict(args.parameter), args.jobs)
    print(f"The book is at {args.out / 'index.html'}")


def run(args: Namespace) -> None:
    """Rerun one chapter, with other parameters if you like."""
    from xai_book.build import site
    from xai_book.build.chapters import find_chapter

    refuse_overwriting(args.out.rglob("*"), _files_among(args.parameter))
    chapter = find_chapter(args.chapter)
    notebook, published = site.rerun(chapter, dict(args.parameter), args.out)
    print(f"The notebook is at {notebook}")
    if published:
        print(f"Its page, until the next build, is {args.out / 'chapters' / chapter.name}.html")
    else:
        print("To see it as a page too, run `xai-book build` once and then this command again.")


def lab(args: Namespace) -> None:
    """Open copies of the chapters in JupyterLab. Your edits are never overwritten."""
    from xai_book.classroom.lab import open_lab, write_copies

    folder = args.folder or Path.cwd() / "lab" / ("student" if args.student else "book")
    for path in write_copies(folder, args.student):
        print(f"Kept your edits to {path.name}. Delete it to get a fresh copy.")
    print(f"The notebooks are in {folder}", flush=True)
    if not args.write_only:
        sys.exit(open_lab(folder, args.options))


def serve(args: Namespace) -> None:
    """Serve the built book to this machine alone."""
    from xai_book.build.serve import site_server

    with site_server(args.out, args.port) as server:
        print(f"Open http://127.0.0.1:{server.server_port}/ and stop with Ctrl-C.", flush=True)
        server.serve_forever()


def claims(args: Namespace) -> None:
    """Print every tested claim with its verdict. Chapters that changed are run first."""
    from xai_book.build import scoreboard, site

    print(scoreboard.claims_text(site.current_ledger()))


def sweep(args: Namespace) -> None:
    """Run the long experiments. A run that was stopped goes on where it ended."""
    from xai_book.sweep import runner as sweep
    from xai_lib.files.bench_sets import load_bench_set
    from xai_lib.files.paper_sets import load_paper_set
    from xai_lib.studies import bench, transfer

    out = args.out or own_sweep() / ("bench" if args.bench else "")
    refuse_overwriting([out], _files_among(args.data))
    load = load_bench_set if args.bench else load_paper_set
    tables = {name: load(name, file) for name, file in args.data or [("magic", None)]}
    if args.bench:
        if args.sizes or args.teachers or args.rows:
            raise ValueError("--sizes, --teachers and --rows have no effect with --bench.")
        methods = args.methods or bench.installed_methods()
        cells = bench.plan(tables, methods, args.seeds)
    else:
        teachers, seeds = args.teachers or transfer.PAPER_TEACHERS, args.seeds or transfer.SEEDS
        methods, sizes = args.methods or transfer.METHODS, args.sizes or transfer.SIZES
        cells = transfer.plan(tables, methods, sizes, seeds, teachers, args.rows)
    n_new = sweep.sweep(cells, tables, out, args.jobs or -1, args.scheduler)
    print(f"{len(cells)} cells are in {out}; {n_new} of them are new.")


def pdf(args: Namespace) -> None:
    """Print the whole book as one PDF. Needs Chromium, Chrome or Edge."""
    from xai_book.build import printing, site

    if args.out.suffix.lower() != ".pdf":
        raise ValueError(f"{args.out} should end in .pdf.")
    printing.require_chromium()
    site.build(build_folder() / "html", {})
    printing.print_book(build_folder() / "html", args.out)
    print(f"The PDF is at {args.out}")


def assign(args: Namespace) -> None:
    """Make a different, repeatable assignment for each student, with its answer key."""
    from xai_book.classroom.assignments import make_assignments
    from xai_book.classroom.roster import read_roster

    refuse_overwriting([args.out], [args.roster])
    students = read_roster(args.roster, args.column)
    make_assignments(students, args.course, args.out, args.jobs, args.sheet)
    print(f"{len(students)} assignments are in {args.out / 'students'}; keep {args.out / 'keys'}.")


def grade(args: Namespace) -> None:
    """Mark assignments against their keys. This runs the students' code, with your rights."""
    from xai_book.classroom.feedback import feedback_folder
    from xai_book.classroom.gradebook import open_gradebook, write_marks
    from xai_book.classroom.handed_in import Submission, files_handed_in
    from xai_book.classroom.marking import key_files, mark_all, read_keys
    from xai_book.classroom.marks_record import record_path

    files = files_handed_in(args.submissions, args.keys)
    refuse_overwriting([args.out, record_path(args.out)], [*files, *key_files(args.keys)])
    keys = read_keys(args.keys)
    open_gradebook(args.out, keys)  # a table that cannot be read should not cost the wait
    if args.keys.resolve().is_relative_to(SOURCES):
        print(f"Warning: a notebook can find keys in {SOURCES}. Move them out.", file=sys.stderr)
    submissions = [Submission.read(path, args.submissions) for path in files]
    marked = mark_all(submissions, keys, args.timeout, args.jobs)
    for kept in write_marks(marked, args.out):
        print(kept)
    for work in marked:
        for doubt in work.doubts:
            print(f"{work.key.student}: {doubt}")
    n_files = sum(bool(work.file) for work in marked)
    pages = feedback_folder(args.out)
    print(
        f"{n_files} of {len(marked)} students handed in. See {args.out}, and {pages} for feedback."
    )


def add_commands(commands: Any) -> None:
    def command(action: Callable[[Namespace], None], *shared: str) -> Callable[..., Any]:
        return add_command(commands, action, {flags: _shared_options()[flags] for flags in shared})

    add = command(build, "--out", "-p --parameter", "--jobs", "--data")
    add(
        "--full", action="store_true", help="recompute the recorded runs whose data is here (hours)"
    )

    add = command(run, "--out", "-p --parameter")
    add("chapter", help="its number, or a part of its name")

    add = command(lab)
    add("--student", action="store_true", help="leave out the solutions")
    add("--folder", type=Path, help="where the copies go (default: lab/book or lab/student)")
    add("--write-only", action="store_true", help="write the copies, but do not start JupyterLab")
    add("options", nargs="*", help="after --, options for JupyterLab")

    add = command(serve, "--out")
    add("--port", type=int, default=8000, help="default: 8000")

    command(claims)

    add = command(sweep, "--data", "--jobs")
    add("--bench", action="store_true", help="Part IV's bench, in place of the 2024 experiment")
    add("--methods", nargs="+", help="such as kt_bee kt_gan uniform (default: all)")
    add("--sizes", nargs="+", type=float, help="default: 0.5 1 1.5")
    add("--seeds", nargs="+", type=at_least(0), help="default: 0 to 4, or with --bench 0 to 2")
    add("--teachers", nargs="+", choices=["unscaled", "scaled"], help="default: both")
    add("--rows", type=int, help="make at most this many rows at size 1")
    add("--out", type=Path, help="default: sweep, which the book reads")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")

    add = command(pdf)
    add("--out", type=Path, default=build_folder() / "book.pdf", help="the file to write")

    add = command(assign, "--jobs")
    add("roster", type=Path, help="a student on each line, or a list from Canvas or Moodle")
    add("--column", help="the column of students in a CSV or Excel table")
    add("--course", required=True, help="any text; keep it private, and change it for a new term")
    add("--out", type=Path, default=Path("assignments"), help="default: assignments")
    sheets = ["explain", "tree", "claim", "audit"]
    add("--sheet", choices=sheets, default="explain", help="which assignment (default: explain)")

    add = command(grade, "--jobs")
    add("submissions", type=Path, help="a folder with the notebooks that were handed in")
    add("--keys", type=Path, required=True, help="the folder of keys that assign wrote")
    add("--out", type=Path, default=Path("marks.csv"), help="default: marks.csv")
    add(
        "--timeout",
        type=at_least(1),
        default=60,
        metavar="SECONDS",
        help="for a cell (default: 60)",
    )


def _shared_options() -> dict[str, dict[str, Any]]:
    return {
        "--out": {"type": Path, "default": build_folder() / "html", "help": "the site's folder"},
        "--jobs": {"type": at_least(1), "help": "how many cores to use (default: all)"},
        "-p --parameter": REPEATABLE
        | {"nargs": 2, "metavar": ("NAME", "VALUE"), "help": "change a notebook parameter"},
        "--data": REPEATABLE
        | {
            "type": _name_and_file,
            "metavar": "NAME[=FILE]",
            "help": "such as magic, higgs or jets; from OpenML, or from a file",
        },
    }


def _files_among(settings: Iterable[Sequence[str | None]]) -> list[Path]:
    """The values of these pairs of a name and a value that are files."""
    values = map(os.path.expanduser, [value for _, value in settings if value])
    return list(map(Path, filter(os.path.isfile, values)))


def _name_and_file(text: str) -> tuple[str, str | None]:
    name, _, file = text.partition("=")
    return name.lower(), file or None
