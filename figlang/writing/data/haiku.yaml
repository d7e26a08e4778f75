format_version: 1
description: Seventeen syllables.
scheme: xxx
meter: 5 syllables, 7 syllables, 5 syllables
