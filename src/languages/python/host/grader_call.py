"""Starts a `call` case. The work is in a module, which a template imports once for all cases."""

import grader_case

grader_case.main()
