"""The longer examples that the page opens on. The poems are in the public domain."""

DRAFTS = {
    "The ferry": (
        "The last ferry left at nine. The harbour was quiet, and the water was black. "
        "Marta walked slowly along the quay with her bag. Her hands were cold.\n\n"
        "The waiting room was empty. An old clock hung over the ticket window. "
        "She sat down and took out the letter. The wind blew all night."
    ),
    "The house": (
        "We came back to the house in October. The garden was overgrown. "
        "My brother found the key under the third pot.\n\n"
        "Inside, the air was stale. The kitchen was dark, and the stairs creaked. "
        "Neither of us wanted to go up first."
    ),
}
POEMS = {
    "Shakespeare": """Sonnet 18

Shall I compare thee to a summer's day?
Thou art more lovely and more temperate:
Rough winds do shake the darling buds of May,
And summer's lease hath all too short a date.""",
    "Dickinson": """Because I could not stop for Death,
He kindly stopped for me;
The carriage held but just ourselves
And Immortality.""",
    "Byron": """The Destruction of Sennacherib

The Assyrian came down like the wolf on the fold,
And his cohorts were gleaming in purple and gold;
And the sheen of their spears was like stars on the sea,
When the blue wave rolls nightly on deep Galilee.""",
}
