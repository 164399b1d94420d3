// The pages of a kit, in the order: contents, manual, player aids, score sheet, boards, pieces.
#import "pieces.typ": drawing, fonts, side
#import "manual.typ": key, tabled, written

#let (kit, manual, groups, sheets, paper, backs) = json("data.json")
// The sheets up to the last that has a card on it are printed on both sides.
#let has-backs = sheets.map(sheet => {
  backs and sheet.blocks.any(part => kit.pieces.at(part.pieces.first()).back != none)
})
#let duplex = if true in has-backs { sheets.len() - has-backs.rev().position(it => it) } else { 0 }
#let players = kit.colours.len()
#let hairline = 0.25pt + luma(150)

#set document(title: kit.title, date: none)
#pdf.attach("rulewright-kit.json", description: "What this kit holds")
#set text(font: fonts, size: 10pt)
#set par(leading: 0.55em, spacing: 0.9em)
#set page(paper: paper, margin: 17mm, footer: context {
  text(8pt)[#box(kit.title) #h(1fr) #here().page()]
})
#show heading: set block(above: 1.3em, below: 0.7em)
#show heading.where(level: 1): set text(20pt)
#show heading.where(level: 2): set text(14pt)
#show heading.where(level: 3): set text(11.5pt)

#let pages-of(name) = context {
  let pages = query(metadata).filter(m => m.value.at("on", default: ()).contains(name))
  let pages = pages.map(m => m.location().page())
  if pages.first() == pages.last() [#pages.first()] else [#pages.first()–#pages.last()]
}
#let on(..names) = metadata((on: names.pos()))

#let contents() = {
  heading(kit.title)
  [A kit to print and play, for #players #if players == 1 [player] else [players].]
  heading(level: 2, outlined: false)[In this kit]
  let rows = (([Rules], [], "rules"), ([Player aids], [#players], "aids"))
  if kit.score_sheet != () { rows.push(([Score sheet], [1], "score")) }
  for (n, board) in kit.boards.enumerate() { rows.push(([Board: #board.title], [1], n)) }
  for (name, count) in groups { rows.push((name, [#count], "pile " + name)) }
  table(
    columns: (1fr, auto, auto), align: (left, right, right),
    stroke: (x: none, y: hairline), inset: (x: 6pt, y: 4pt),
    table.header([*What*], [*How many*], [*Pages*]),
    ..rows.map(((name, count, label)) => (name, count, pages-of(label))).flatten(),
  )
  if kit.to_find != () {
    heading(level: 2, outlined: false)[You also need]
    list(..kit.to_find)
  }
  heading(level: 2, outlined: false)[Making it]
  list(
    [Print at actual size, not “fit to page”. This bar is then 50 mm long:
      #box(rect(width: 50mm, height: 2mm, fill: black))],
    ..if duplex > 0 {
      ([Print pages #pages-of("duplex") on both sides, turned on the long edge, and the rest on one.],)
    } else { ([Print on one side of the paper.],) },
    ..if sheets != () {
      ([Cut along the grey lines, from mark to mark. Use thick paper, or put each card in a
        sleeve in front of an old playing card, so that nothing shows through.],)
    },
    ..if kit.boards.any(board => board.columns.first().len() + board.rows.len() > 4) {
      ([Trim the parts of a board to their frames, and tape them edge to edge. The small plan on
        each page shows where it goes.],)
    },
    ..kit.advice,
  )
}

#let aid(seat) = page(context {
  on("aids")
  let head = block(fill: rgb(kit.colours.at(seat)), stroke: 0.5pt, inset: 8pt, width: 100%, {
    text(14pt, strong[#manual.summary.title #h(1fr) Player #(seat + 1)])
  })
  let body(size) = {
    set text(size * 1pt)
    set heading(outlined: false)
    written(manual.summary.parts, 3)
  }
  let tall(size, width) = measure(block(width: width, body(size))).height
  head
  let size = (12, 11, 10, 9).find(size => tall(size, 176mm) < 222mm)
  if size != none { body(size) } else {
    columns(2, gutter: 6mm, body((9, 8, 7).find(size => size == 7 or tall(size, 85mm) < 430mm)))
  }
})

#let score-sheet(sheet) = page({
  on("score")
  heading(level: 2)[Score sheet]
  let own = sheet.filter(row => row.last()).len()
  let shared = calc.max(8, calc.min(22, 220 / sheet.len()))
  let tall = calc.max(8, (220 - shared * (sheet.len() - own)) / own)
  let heights = sheet.map(row => (if row.last() { tall } else { shared }) * 1mm)
  table(
    columns: (32mm, ..(1fr,) * players), rows: (auto, ..heights), stroke: 0.5pt,
    fill: (x, y) => if y == 0 and x > 0 { rgb(kit.colours.at(x - 1)) },
    table.header([], ..range(players).map(seat => [*Player #(seat + 1)*])),
    ..sheet.map(((name, is-own)) => (
      text(9pt, name), if is-own { ([],) * players } else { table.cell(colspan: players)[] },
    )).flatten(),
  )
})

#let board-pages(number, board) = {
  let picture = board.picture
  let (across, down) = (board.columns.first().len() - 1, board.rows.len() - 1)
  for row in range(down) {
    for column in range(across) {
      let (x0, x1) = board.columns.at(row).slice(column, count: 2).map(at => at * 1mm)
      let (y0, y1) = board.rows.slice(row, count: 2).map(at => at * 1mm)
      page(flipped: board.sideways, margin: (x: 5mm, y: 6mm), footer: none, {
        on(number)
        let plan = grid(
          columns: (2.4mm,) * across, rows: (calc.min(2.4, 5 / down) * 1mm,) * down, stroke: 0.4pt,
          fill: (x, y) => if (x, y) == (column, row) { black },
        )
        place(top + center, dy: -1mm, text(8pt, context {
          [#kit.title: #board.title · page #here().page() ]
          if across * down > 1 { box(plan, baseline: 40%) }
        }))
        place(center + horizon, dy: 2mm, box(
          width: x1 - x0, height: y1 - y0, clip: true, stroke: hairline,
          place(top + left, dx: -x0, dy: -y0, box(
            width: picture.width * 1mm, height: picture.height * 1mm, drawing(picture),
          )),
        ))
      })
    }
  }
}

// A sheet's pieces. Cards are centred across the page, so that the backs fall behind the fronts.
#let laid(sheet, is-back) = for part in sheet.blocks {
  let (width, height) = (part.width * 1mm, part.height * 1mm)
  let rows = calc.ceil(part.pieces.len() / part.columns)
  let (x0, y0) = (part.left * 1mm, part.top * 1mm)
  let at(x, y, body) = place(top + left, dx: x0 + x, dy: y0 + y, body)
  for (n, number) in part.pieces.enumerate() {
    let piece = kit.pieces.at(number)
    let column = calc.rem(n, part.columns)
    let (x, y) = (column * width, calc.quo(n, part.columns) * height)
    if not is-back {
      at(x, y, side(piece.front))
      at(x, y, rect(width: width, height: height, stroke: hairline))
    } else if piece.back != none {
      at((part.columns - 1) * width - x, y, side(piece.back, is-back: true))
    }
  }
  if not is-back {
    let filled = calc.min(part.columns, part.pieces.len())
    for column in range(filled + 1) {
      for y in (-3mm, rows * height + 0.5mm) {
        at(column * width, y, line(length: 2.5mm, angle: 90deg, stroke: 0.4pt))
      }
    }
    for row in range(rows + 1) {
      for x in (-3mm, filled * width + 0.5mm) {
        at(x, row * height, line(length: 2.5mm, stroke: 0.4pt))
      }
    }
  }
}

// Notes share the last sheet, so that a small change costs one page.
#let is-shared = duplex < sheets.len() and sheets.last().used < 220
#let in-margin = not is-shared and sheets != () and kit.notes.len() == 1 and (
  kit.notes.first().at("is") == "Paragraph" and kit.notes.first().text.len() < 120
)
#let notes = if kit.notes != () and not in-margin { written(kit.notes, 3) }

#let piece-page(n, is-back, after: none) = {
  let sheet = sheets.at(n)
  let (width, height) = if paper == "a4" { (210mm, 297mm) } else { (8.5in, 11in) }
  let about = if in-margin { (kit.notes.first().lead + " " + kit.notes.first().text,) } else {
    sheet.groups
  }
  let caption = context text(7pt, (kit.title, str(here().page()), ..about).map(box).join(" · "))
  let margin = (x: (width - 190mm) / 2, y: (height - 264mm) / 2)
  page(margin: margin, footer: none, {
    if n < duplex { on("duplex") }
    on(..sheet.groups.map(name => "pile " + name))
    if not is-back {
      place(top + left, dx: -5.5mm, rotate(-90deg, reflow: true, {
        box(width: 264mm, height: 3mm, clip: true, inset: (top: 0.3mm), caption)
      }))
    }
    laid(sheet, is-back)
    if after != none {
      v(sheet.used * 1mm)
      pad(x: 7mm, after)
    }
  })
}

#if manual != none {
  contents()
  pagebreak()
  on("rules")
  heading(manual.title)
  written(manual.opening + manual.sections, 2)
  on("rules")
  for seat in range(players) { aid(seat) }
} else if notes != none and not is-shared {
  notes
}
#if kit.score_sheet != () { score-sheet(kit.score_sheet) }
#for (number, board) in kit.boards.enumerate() { board-pages(number, board) }
#for n in range(sheets.len()) {
  piece-page(n, false, after: if is-shared and n == sheets.len() - 1 { notes })
  if n < duplex { piece-page(n, true) }
}
#context metadata((pages: counter(page).final().first()))
