"""The systems that people would pick instead. They run in an environment of their own, which `make bench` installs."""
