// Each letter alone on a page.
#import "pieces.typ": fonts
#set text(font: fonts, size: 14pt)
#set page(width: 24pt, height: 24pt, margin: 3pt)
#json("data.json").map(letter => text(dir: ltr, letter)).join(pagebreak())
