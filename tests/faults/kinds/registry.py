FAULTS = {}


def fault(strike):
    FAULTS[strike.__name__.replace("_", " ")] = strike
    return strike
