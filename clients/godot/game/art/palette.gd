@tool
class_name Palette
## The colours of the village.

const GRASS := Color("7aab4c")
const GRASS_DARK := Color("55914c")
const GRASS_LIGHT := Color("9dbb52")
const LEAF := Color("4f9f45")
const PINE := Color("2f7d57")
const SAND := Color("d9b67e")
const SOIL := Color("74492f")
const STONE := Color("aaa6a8")
const SLATE := Color("6f7585")
const WATER := Color("3fa3c4")
const WOOD := Color("b57d47")
const WOOD_DARK := Color("6f452c")
const WOOD_PALE := Color("ecc98a")
const PLASTER := Color("fbeed3")
const STEEL := Color("cfd9e2")
const STRAW := Color("f2c95c")
const RED := Color("dd4b3e")
const PINK := Color("f79ab8")
const ORANGE := Color("f29433")
const YELLOW := Color("ffd84d")
const BLUE := Color("4585cf")
const TEAL := Color("2fa7a0")
const VIOLET := Color("9d7be0")
const WHITE := Color("fffaf0")
const INK := Color("33262b")
const GLASS := Color("8fcbe0")
const LAMPLIGHT := Color("ffc060")
const FESTIVE: Array[Color] = [RED, YELLOW, BLUE, WHITE, PINK, TEAL]
const BLOSSOMS: Array[Color] = [WHITE, YELLOW, PINK, WHITE, VIOLET, RED]
