"""The command that scans a poem."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from figlang.cli.common import emit, to_json
from figlang.cli.options import AsJson, Output
from figlang.core.files import read_text, refuse_overwrite


def scan(
    file: Annotated[Path, Argument(metavar="FILE", help="A poem as plain text, or - for standard input.")],
    meter: Annotated[
        str | None, Option("--meter", help='Hold every line to this meter, such as "iambic pentameter".')
    ] = None,
    as_json: AsJson = False,
    output: Output = None,
) -> None:
    """Show a poem's stresses, feet, meter and rhyme scheme."""
    from figlang.prosody import scansion
    from figlang.prosody.layout import POEM_BYTES

    refuse_overwrite(output, file)
    scanned = scansion.scan(read_text(file, POEM_BYTES), meter)
    emit(to_json(scanned.to_dict()) if as_json else str(scanned), output)
