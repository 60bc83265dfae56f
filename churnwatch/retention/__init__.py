"""From scores to calls: whom to list, why, and what the calls achieved."""
