"""The one reader of users' files: bytes to text, text to documents, documents to models."""
