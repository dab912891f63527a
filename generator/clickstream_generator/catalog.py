"""What the model shop sells: goods for the home, priced in roubles."""

from typing import NamedTuple

CURRENCY = "RUB"


class Product(NamedTuple):
    sku: str
    name: str
    category: str
    price: int
    """In kopecks, so that sums are exact."""
    appeal: int
    """How often it is looked at, relative to the others."""


CATALOG = (
    Product("KIT-101", "Cast iron skillet 26 cm", "kitchen", 3490_00, 14),
    Product("KIT-102", "Chef's knife 20 cm", "kitchen", 4290_00, 10),
    Product("KIT-103", "Oak cutting board", "kitchen", 1890_00, 9),
    Product("KIT-104", "Enamel pot 4 l", "kitchen", 5590_00, 6),
    Product("KIT-105", "Silicone spatula", "kitchen", 349_90, 11),
    Product("KIT-106", "Glass jars, set of 3", "kitchen", 1190_00, 10),
    Product("KIT-107", "Stoneware dinner set", "kitchen", 8990_00, 5),
    Product("KIT-108", "Pepper mill", "kitchen", 899_50, 6),
    Product("COF-201", "Espresso beans 1 kg", "coffee and tea", 2190_00, 24),
    Product("COF-202", "Filter coffee 250 g", "coffee and tea", 649_90, 20),
    Product("COF-203", "Sencha green tea 100 g", "coffee and tea", 459_90, 13),
    Product("COF-204", "Mountain herb tea 80 g", "coffee and tea", 329_50, 9),
    Product("COF-205", "Hand coffee grinder", "coffee and tea", 3990_00, 8),
    Product("COF-206", "French press 600 ml", "coffee and tea", 1690_00, 8),
    Product("COF-207", "Paper filters, 100 pieces", "coffee and tea", 279_99, 10),
    Product("APP-301", "Espresso machine", "appliances", 42990_00, 5),
    Product("APP-302", "Robot vacuum", "appliances", 27990_00, 6),
    Product("APP-303", "Gooseneck kettle", "appliances", 5490_00, 8),
    Product("APP-304", "Stand mixer", "appliances", 21490_00, 3),
    Product("APP-305", "Air humidifier", "appliances", 6790_00, 6),
    Product("APP-306", "Hand blender", "appliances", 3790_00, 6),
    Product("TEX-401", "Linen bedding set", "textiles", 9890_00, 9),
    Product("TEX-402", "Wool throw", "textiles", 5290_00, 7),
    Product("TEX-403", "Bath towel 70x140", "textiles", 1390_00, 12),
    Product("TEX-404", "Waffle tea towels, set of 2", "textiles", 599_90, 9),
    Product("TEX-405", "Memory foam pillow", "textiles", 3190_00, 8),
    Product("TEX-406", "Blackout curtains", "textiles", 6490_00, 4),
    Product("LIG-501", "Desk lamp", "lighting", 3690_00, 8),
    Product("LIG-502", "Arc floor lamp", "lighting", 12490_00, 4),
    Product("LIG-503", "Smart bulb E27", "lighting", 799_90, 11),
    Product("LIG-504", "String lights 10 m", "lighting", 990_00, 7),
    Product("LIG-505", "Paper pendant shade", "lighting", 1590_00, 4),
    Product("FUR-601", "Reading armchair", "furniture", 34900_00, 3),
    Product("FUR-602", "Birch bookcase", "furniture", 15900_00, 4),
    Product("FUR-603", "Standing desk", "furniture", 52900_00, 2),
    Product("FUR-604", "Bedside table", "furniture", 6990_00, 4),
    Product("FUR-605", "Step stool", "furniture", 2490_00, 4),
    Product("DEC-701", "Cedar scented candle", "decor", 749_90, 15),
    Product("DEC-702", "Ceramic vase", "decor", 1790_00, 7),
    Product("DEC-703", "Round wall mirror", "decor", 7490_00, 4),
    Product("DEC-704", "Photo frame A4", "decor", 489_90, 7),
    Product("DEC-705", "Terracotta plant pot", "decor", 669_00, 8),
)
