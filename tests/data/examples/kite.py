class Kite:
    def __init__(self, area):
        self.area = area

    def lift(self, wind):
        return 0.6 * self.area * wind**2
