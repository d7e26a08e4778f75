format_version: 1
description: Free verse.
scheme: xxxx xxxx
meter: free
turn: 5
