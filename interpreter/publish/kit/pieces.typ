// The faces of cards and other pieces. Strings from the data are shown, and never evaluated.

#let fonts = ("Liberation Sans", "Arial", "Helvetica", "DejaVu Sans")
#let right-to-left = regex("^[^\p{L}]*[\p{Hebrew}\p{Arabic}\p{Syriac}\p{Thaana}]")
#let direction(words) = if words.contains(right-to-left) { rtl } else { ltr }

#let drawing(picture) = image(
  bytes(picture.svg), format: "svg", width: picture.width * 1mm, height: picture.height * 1mm,
)

// The body in the first of these sizes that fits. If none does, `name` is noted as overfull.
#let fitted(body, words, width, height, sizes, name, place: start + top) = context {
  let longest = words.split().sorted(key: word => word.len()).at(-1, default: "")
  let broken(size) = {
    set text(size: size * 1pt)
    show regex("\S{24}"): run => run.text.clusters().join(sym.zws)
    body
  }
  let fits(size) = (
    (longest.clusters().len() >= 24 or size == sizes.last()
      or measure(text(size * 1pt, strong(longest))).width <= width)
      and measure(block(width: width, broken(size))).height + size * 0.3pt <= height
  )
  let size = sizes.find(fits)
  if size == none {
    metadata((overfull: name))
    box(width: width, height: height, clip: true, inset: (top: 1pt), broken(sizes.last()))
  } else {
    box(width: width, height: height, align(place, broken(size)))
  }
}

#let card(face, is-back: false) = box(width: 63mm, height: 88mm, fill: white, {
  set text(dir: direction(face.title + face.text))
  set par(leading: 0.45em, spacing: 0.8em)
  let at(x, y, body) = place(top + left, dx: x * 1mm, dy: y * 1mm, body)
  let fit(body, words, width, height, sizes, ..rest) = fitted(
    body, words, width * 1mm, height * 1mm, sizes, face.title, ..rest,
  )
  let middle = center + horizon
  let name = strong(face.title)
  let has-words = face.text != "" or face.facts != ()
  let is-bare = not has-words and face.picture == ""
  let signed = face.sign != ""
  at(3, 3, rect(
    width: 57mm, height: 82mm, radius: 2.5mm, stroke: if is-back { 2pt } else { 0.5pt },
    fill: if is-back { rgb(face.colour) },
  ))
  if not is-back and (not is-bare or face.colour != "#ffffff") {
    at(3, 3, rect(
      width: 57mm, height: 13mm, radius: (top: 2.5mm), stroke: 0.5pt, fill: rgb(face.colour),
    ))
  }
  let corner = fit(strong(face.sign), face.sign, 12, 11, (20, 16, 13, 10, 7), place: middle)
  if signed { at(4, 4, corner) }
  if not is-back and not (is-bare and signed) {
    let (x, width) = if signed { (16, 42.5) } else { (5.5, 53) }
    at(x, 4, fit(name, face.title, width, 11, (13, 11.5, 10, 8.5, 7, 6), place: start + horizon))
  }
  if is-bare {
    let large = if signed { face.sign } else { face.title }
    let sizes = if large.clusters().len() <= 3 { (54, 40, 28) } else { (22, 18, 14, 11, 8, 6) }
    at(6, 22, fit(strong(large), large, 51, 40, sizes, place: middle))
    if signed and face.sign != face.title {
      at(6, 58, fit(face.title, face.title, 51, 12, (12, 10, 8, 6), place: middle))
    }
    if signed { at(47, 73, rotate(180deg, corner)) }
  }
  let art = if face.picture == "" { 0 } else if has-words { 33 } else { 61 }
  if art > 0 {
    at(4.5, 17.5, image(face.picture, width: 54mm, height: art * 1mm, fit: "contain"))
  }
  if has-words {
    let facts = face.facts.map(((what, held)) => {
      if held == "" { strong(what) } else [#what: #strong(held)]
    })
    let body = {
      if face.text != "" { par(face.text) }
      if facts != () { par(facts.join(linebreak())) }
    }
    let words = (face.text, ..face.facts.flatten()).join(" ")
    at(6, 19.5 + art, fit(body, words, 51, 59.5 - art, (12, 11, 10, 9, 8, 7, 6.5, 6)))
  }
  let width = if is-bare and signed { 40 } else { 52 }
  at(5.5, 79.5, box(width: width * 1mm, height: 4.5mm, clip: true, inset: (top: 1mm), {
    align(if is-back { center } else { start }, text(7pt, face.footer))
  }))
})

#let side(face, is-back: false) = {
  if face.at("is") == "Card" { card(face, is-back: is-back) } else { drawing(face) }
}
