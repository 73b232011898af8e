"""Install, build, test, lint and break real open-source projects, and store the logs."""
