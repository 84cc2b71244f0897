// One figure on a page of its own size.
#let figure = json(bytes(sys.inputs.data))

#set document(title: figure.title, date: none)
#set page(width: figure.width * 1pt, height: figure.height * 1pt, margin: 0pt)
#image(bytes(figure.svg), format: "svg", width: 100%, height: 100%)
