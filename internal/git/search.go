package git

// Tracks reports whether a tracked file matches one of some patterns and none of the skipped ones.
// Patterns are spelled from the top, and * in them stands for any text.
func (r *Repo) Tracks(patterns, skipped []string) bool {
	listed, err := r.Run(append([]string{"ls-files"}, pathspecs(patterns, skipped)...)...)
	return err == nil && listed != ""
}

// Mentions reports whether such a file has all of some words.
func (r *Repo) Mentions(words, patterns, skipped []string) bool {
	args := []string{"grep", "--quiet", "--fixed-strings", "--all-match"}
	for _, word := range words {
		args = append(args, "-e", word)
	}
	_, err := r.Run(append(args, pathspecs(patterns, skipped)...)...)
	return err == nil
}

func pathspecs(patterns, skipped []string) []string {
	specs := []string{"--"}
	for _, pattern := range patterns {
		specs = append(specs, ":(top)"+pattern)
	}
	for _, pattern := range skipped {
		specs = append(specs, ":(top,exclude)"+pattern)
	}
	return specs
}
