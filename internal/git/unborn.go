package git

// IsUnborn reports whether the current branch has no commit yet.
func (r *Repo) IsUnborn() bool {
	_, err := r.Run("symbolic-ref", "--quiet", "HEAD")
	return err == nil && !r.Has("HEAD")
}
