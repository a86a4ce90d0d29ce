package examples

var catalog = []Example{
	{
		Name:   "dusk",
		Title:  "Dusk",
		Prompt: "Mountains drifting past a setting sun, with birds",
		Reply:  "Five ridges drift past a low sun, the nearest fastest. **Drag** up or down to move the sun.",
	},
	{
		Name:   "harp",
		Title:  "Harp",
		Prompt: "A harp of glowing strings that I can strum",
		Reply:  "The strings are tuned to a pentatonic scale, so every strum fits. **Drag** across them, or play the keys `a` to `l`.",
	},
	{
		Name:   "bloom",
		Title:  "Bloom",
		Prompt: "A sunflower spiral of dots that breathes",
		Reply:  "Each seed sits one golden angle past the last, and waves of colour run outward. **Tap** to send a ripple through it.",
	},
	{
		Name:   "koi",
		Title:  "Koi",
		Prompt: "A koi pond with lily pads",
		Reply:  "Seven koi circle under the lily pads. **Tap** the water and they come to look.",
	},
	{
		Name:   "bricks",
		Title:  "Bricks",
		Prompt: "A brick-breaking game that plays notes",
		Reply:  "It plays itself until you take the paddle. **Drag**, or use the arrow keys; each row of bricks has its own note.",
	},
	{
		Name:   "mandala",
		Title:  "Mandala",
		Prompt: "A kaleidoscope drawing tool",
		Reply:  "**Draw** anywhere, and the stroke is mirrored twenty times. Tap twice or press `space` for a clean sheet.",
	},
	{
		Name:   "echo",
		Title:  "Echo",
		Prompt: "Big wavy letters with a retro shadow",
		Reply:  "The word rides a wave and trails its colours. **Type** to change it, and **drag** to throw the shadow another way.",
	},
	{
		Name:   "tiles",
		Title:  "Tiles",
		Prompt: "Bauhaus tiles that slowly turn",
		Reply:  "Quarter circles turn one at a time, so the pattern keeps changing. **Tap** a tile to turn it yourself.",
	},
	{
		Name:   "loop",
		Title:  "Loop",
		Prompt: "A circular music sequencer",
		Reply:  "Each ring is a note and each spoke a step. **Tap** the middle to hear it, and any dot to change the tune.",
	},
	{
		Name:   "currents",
		Title:  "Currents",
		Prompt: "A flow field of glowing threads",
		Reply:  "Hundreds of threads follow a slowly changing wind. **Drag** to stir an eddy into it.",
	},
	{
		Name:   "sand",
		Title:  "Sand",
		Prompt: "Falling sand that I can pour in layers",
		Reply:  "The sand changes colour as it falls, and settles in layers. **Hold** to pour your own; `space` empties the jar.",
	},
	{
		Name:   "stack",
		Title:  "Stack",
		Prompt: "A tower-stacking game with one button",
		Reply:  "**Tap** to drop the sliding slab. Whatever hangs over is cut off, and each slab that lands plays the next note.",
	},
}
