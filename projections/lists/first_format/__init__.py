"""The lists that release 1.0 keeps in Redis for ever, and that the index has replaced.

Until the upgrade is finished, processes of 1.0 read and write them too, so they must stay exactly
as they are. A release that no longer runs beside 1.0 can delete this package.
"""
