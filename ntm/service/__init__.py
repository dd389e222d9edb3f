"""What the tools and the operator's commands do. Plain data goes in and comes out."""
