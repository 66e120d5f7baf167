"""Write the workbench as a static site, which runs in the browser from any web host. The build
needs Node.js and LLVM's wasm-ld."""

from __future__ import annotations

import argparse
from pathlib import Path

from buckshot.cli import console, paths


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        type=paths.OutputFolder,
        default="site",
        metavar="DIR",
        help="a new or empty folder, or a site written before (default: site)",
    )


def run(args: argparse.Namespace) -> int:
    from buckshot.publish import destination
    from buckshot.web.site.build import INDEX, SERVICE_WORKER, site_files

    out = Path(args.out)
    destination.check_folder(out, [INDEX, SERVICE_WORKER])
    destination.write_folder(out, site_files(console.complain))
    print(out / INDEX)
    return 0
