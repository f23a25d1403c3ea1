behavior cut { needs axe. execute { true -> !sharpen; chop(oak). } }
behavior sharpen { needs whetstone. execute { true -> hone; .done. } }
