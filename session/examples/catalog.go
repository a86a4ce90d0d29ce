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
}
