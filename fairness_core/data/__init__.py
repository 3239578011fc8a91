"""From a file, a simulation or an example to a cohort of applicants."""
