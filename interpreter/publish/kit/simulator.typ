// A page for each image that Tabletop Simulator needs: a sheet of cards, or one face.
#import "pieces.typ": fonts, side
#set text(font: fonts, size: 10pt)
#set page(width: auto, height: auto, margin: 0pt, fill: white)

#for sheet in json("data.json") {
  page(scale(sheet.scale * 100%, reflow: true, grid(
    columns: (sheet.width * 1mm,) * sheet.columns, rows: (sheet.height * 1mm,) * sheet.rows,
    ..sheet.faces.map(face => side(face, is-back: sheet.are_backs)),
  )))
}
