"""The lab's studies. Each module that defines a `PAGE` is a kind of study."""
