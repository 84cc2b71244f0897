// The PDF report. All its words arrive as data, and so are never read as markup. `export/reports/parts.py` has the keys.
#let data = json(bytes(sys.inputs.data))
#let (first, appendix, headings) = (data.first, data.appendix, data.headings)
#let color(role) = rgb(data.colors.at(role))

#set document(title: first.title, date: none)
#set text(font: data.fonts, size: 9pt, lang: data.language, fill: color("ink"), ligatures: false, hyphenate: false)
#set text(cjk-latin-spacing: none)
#set par(leading: if data.language == "ja" { 0.85em } else { 0.65em }, spacing: 1.2em)
#set block(spacing: 1.2em)
#show heading: set block(above: 1.7em, below: 0.8em)
#show heading.where(level: 1): set text(size: 15pt)
#show heading.where(level: 2): set text(size: 11pt)
#show raw: set text(font: ("DejaVu Sans Mono", ..data.fonts), size: 7.2pt)

// A long name without spaces may be broken anywhere, but no number from its sign.
#let prose(words) = {
  show regex("[!-ԯ]{24,}"): it => it.text.clusters().map(box).join()
  show regex("[≥≤] −?[\\d.]+|−\\p{Sc}?[\\d.,]+"): box
  words
}

// A page may be passed on alone, so each says how its numbers depart from the data.
#set page(paper: "a4", margin: (x: 18mm, top: 17mm, bottom: 22mm), footer-descent: 5mm, footer: context {
  set text(size: 7pt, fill: color("muted"))
  grid(
    columns: (1fr, auto),
    column-gutter: 2em,
    prose[#first.subject \ #text(fill: color("what_if"), first.basis)],
    counter(page).display("1 / 1", both: true),
  )
})

#let picture(figure) = image(bytes(figure.svg), format: "svg", width: figure.width * 1pt)
#let note(words) = block(above: 0.7em, text(size: 7.5pt, fill: color("muted"), prose(words)))
#let panel(role, body) = block(width: 100%, fill: color(role), inset: (x: 9pt, y: 7.5pt), radius: 3pt, prose(body))

#let cell(each, aside-width) = {
  text(fill: color(if each.color == none { "ink" } else { each.color }), prose(each.value))
  let aside = text(size: 7pt, fill: color("muted"), each.aside)
  if aside-width > 0 { box(width: aside-width * 1pt, align(left, if each.aside != "" [~#aside])) } else if each.aside != "" [\ #aside]
}

#let side(part, x, y) = {
  if y == 0 and part.aside_widths.at(x) > 0 { center } else if part.numeric.at(x) { right } else { left }
}

#let tabulate(found) = {
  set text(size: 8pt)
  set par(leading: 0.5em)
  let notes = found.notes.map(note).join()
  if found.basis not in ("", first.basis) {  // else the footer has it
    notes = block(above: 0.7em, text(size: 7.5pt, weight: "bold", fill: color("what_if"), prose(found.basis))) + notes
  }
  for part in found.parts {
    let is_short = part.rows.len() <= 16
    block(breakable: not is_short, sticky: is_short and notes != none, layout(room => block(
      width: calc.min(room.width, calc.max(1.2 * part.widths.sum() * 1pt, 0.5 * room.width)),
      table(
        columns: part.widths.map(width => width * 1fr),
        align: (x, y) => side(part, x, y) + (if y == 0 { bottom } else { top }),
        inset: (x, y) => (y: 4pt, left: if x == 0 { 0pt } else if part.numeric.at(x) { 3pt } else { 9pt }, right: 0pt),
        stroke: (x, y) => (bottom: if y == 0 { 0.6pt + color("ink") } else { 0.4pt + color("rule") }),
        table.header(..part.header.map(name => strong(prose(name)))),
        ..part.rows.map(row => row.zip(part.aside_widths).map(pair => table.cell(breakable: false, cell(..pair)))).flatten(),
      ),
    )))
  }
  notes
}

#let first-page = {
  text(size: 17pt, weight: "bold", prose(first.title))
  block(above: 1.1em, text(fill: color("muted"), prose(first.subject)))
  if first.basis != "" { block(above: 0.9em, text(weight: "bold", fill: color("what_if"), prose(first.basis))) }
  if first.notes != "" { block(prose(if data.notes_fit { first.notes } else { emph(headings.notes_follow) })) }
  line(length: 100%, stroke: 0.6pt + color("rule"))
  block(above: 1.5em, below: 1.4em, text(size: 12pt, weight: "bold", fill: color("accent"), prose(first.decision)))
  for words in first.outcome { block(prose(words)) }
  if first.requirements != "" { panel(if first.requirements_hold { "info" } else { "error" }, first.requirements) }
  panel("warning")[*#headings.caveat* #h(0.5em) #first.caveat]
  align(center, picture(data.picture))
  grid(columns: (auto, 1fr), column-gutter: 5mm, picture(data.matrix), pad(top: 4pt, tabulate(data.metrics)))
}

// It is made a little smaller rather than run over.
#layout(room => {
  let at(factor) = block(width: room.width / factor, first-page)
  let factor = range(100, 69, step: -3).map(each => each / 100).find(each => measure(at(each)).height * each <= room.height)
  if factor == none or factor == 1 { first-page } else { scale(factor * 100%, origin: top + left, reflow: true, at(factor)) }
})

#if not data.notes_fit {
  pagebreak()
  heading(level: 2, headings.notes)
  prose(first.notes)
}

#if appendix != none {
  if data.notes_fit { pagebreak() }
  heading(level: 1, headings.appendix)
  if appendix.summary != () { heading(level: 2, headings.summary) }
  for words in appendix.summary { block(prose(words)) }
  if data.has_further_warnings {
    heading(level: 2, headings.warnings)
    for words in appendix.warnings { panel("warning", words) }
  }
  for found in data.tables {
    heading(level: 2, prose(found.title))
    tabulate(found)
  }
  if data.figures != () { heading(level: 2, headings.figures) }
  for pair in data.figures.filter(each => not each.wide).chunks(2) {
    block(breakable: false, grid(columns: (1fr, auto), ..pair.map(picture)))
  }
  for figure in data.figures.filter(each => each.wide) { block(picture(figure)) }
  heading(level: 2, headings.methods)
  prose(appendix.methods)
  heading(level: 2, headings.provenance)
  for (label, value) in appendix.provenance {
    block(breakable: false, sticky: true)[#text(size: 7.5pt, fill: color("muted"), prose(label)) \ #raw(value)]
  }
  block(width: 100%, fill: color("window"), inset: 8pt, radius: 3pt, raw(appendix.command, block: true))
}
