"""Classical MDS of cosine and correlation distances: exact, in time that is linear in the rows."""
