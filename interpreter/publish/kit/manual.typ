// The parts of publish/document.
#import "pieces.typ": drawing, direction

#let led(item) = {
  set text(dir: direction(item.lead + item.text))
  if item.lead != "" [#strong(item.lead) ]
  item.text
}

#let points(items, numbered) = {
  let bodies = items.map(item => {
    led(item)
    if item.steps != () { points(item.steps, item.numbered) }
  })
  if numbered { enum(..bodies) } else { list(..bodies) }
}

#let key(entries) = entries.map(((sign, meaning)) => [#strong(sign)~#meaning]).join(h(1.2em))

#let pictured(shown) = {
  let (picture, caption) = shown
  let body = align(center, {
    drawing(picture)
    set text(8.5pt)
    if caption != "" { block(above: 0.5em, caption) }
    if shown.key != () { block(above: 0.7em, key(shown.key)) }
  })
  if picture.width > 45 { block(breakable: false, width: 100%, body) } else {
    box(width: calc.max(picture.width + 2, 17) * 1mm, inset: (y: 1mm), baseline: 100%, body)
  }
}

#let tabled(rows) = {
  let count = rows.first().len()
  let longest = range(count).map(n => calc.max(..rows.map(row => row.at(n).len())))
  let usual = range(count).map(n => rows.map(row => row.at(n).len()).sum() / rows.len())
  let is-wide = longest.sum() > 100
  set text(if count > 9 { 7pt } else { 8.5pt })
  block(breakable: rows.len() > 6 or longest.sum() > 400, table(
    columns: longest.zip(usual).map(((most, mean)) => {
      if is-wide and most > 16 { calc.sqrt(mean + most / 10) * 1fr } else { auto }
    }),
    stroke: (x: none, y: 0.3pt + luma(140)), inset: (x: 4pt, y: 3.5pt),
    table.header(..rows.first().map(strong)),
    ..rows.slice(1).flatten().map(words => table.cell(breakable: words.len() > 900, words)),
  ))
}

#let written(parts, level) = for part in parts {
  let form = part.at("is")
  if form == "Section" {
    heading(level: level, part.title)
    written(part.parts, level + 1)
  } else if form == "Paragraph" {
    block(sticky: part.text == "" or part.text.ends-with(":"), width: 100%, led(part))
  } else if form == "Points" {
    points(part.items, part.numbered)
  } else if form == "Aside" {
    block(stroke: (left: 1.5pt + luma(140)), inset: (left: 8pt, y: 3pt), {
      block(sticky: true, strong(part.title))
      written(part.parts, level)
    })
  } else if form == "Gallery" {
    block(part.figures.map(pictured).join(h(1mm, weak: true)))
  } else {
    tabled(part.filled)
  }
}
