packages:
  # The package that came with the `clickstream` command, so its version is the one in requirements.txt.
  # `clickstream env` sets the variable for plain dbt.
  - local: "{{ env_var('CLICKSTREAM_PACKAGE', 'PACKAGE_FOLDER') }}"
