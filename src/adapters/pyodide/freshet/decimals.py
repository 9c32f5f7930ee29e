"""The class of a DECIMAL value in Python."""

import decimal


class Decimal(decimal.Decimal):
    """A Decimal with which `price * 1.1` works, as in SQL: a float counts as the digits that it is written with."""

    __slots__ = ()
    __hash__ = decimal.Decimal.__hash__


def _accepting_floats(name):
    operate = getattr(decimal.Decimal, name)

    def method(self, *others):
        if any(isinstance(other, float) and other != other for other in others):
            return getattr(float, name)(float(self), *others)
        result = operate(self, *(decimal.Decimal(repr(float(x))) if isinstance(x, float) else x for x in others))
        return Decimal(result) if type(result) is decimal.Decimal else result

    return method


_BINARY = "add sub mul truediv floordiv mod pow".split()
for _name in [*_BINARY, *(f"r{name}" for name in _BINARY), *"neg abs round eq ne lt le gt ge".split()]:
    setattr(Decimal, f"__{_name}__", _accepting_floats(f"__{_name}__"))
