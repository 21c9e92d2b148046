tag: 1.0.0
# Whether to generate a password, and whether to run a Job before the install.
password: false
migrate: false
