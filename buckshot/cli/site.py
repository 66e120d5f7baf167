"""Write the workbench as a static site, which runs in the browser from any web host. The build
needs Node.js and LLVM's wasm-ld."""

from __future__ import annotations

import argparse
from pathlib import Path

from buckshot.cli import console, paths
from buckshot.common import sites


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        type=paths.OutputFolder,
        default="site",
        metavar="DIR",
        help="a new or empty folder, or a site written before (default: site)",
    )


def run(args: argparse.Namespace) -> int:
    from buckshot.web.site.build import INDEX, SERVICE_WORKER, site_files

    out = Path(args.out)
    sites.check_folder(out, "site", [INDEX, SERVICE_WORKER])
    reports = [name for name in sites.reports_in(out) if (out / name / INDEX).is_file()]
    sites.write_folder(out, "site", site_files(console.complain, reports))
    print(out / INDEX)
    return 0
